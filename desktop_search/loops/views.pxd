from libc.string cimport memcpy

ctypedef bint flag
ctypedef long long i64
ctypedef unsigned long long u64
ctypedef const unsigned char[::1] Bytes
ctypedef const unsigned char[::1] Table
ctypedef unsigned char[::1] U8s
ctypedef unsigned int[::1] U32s
ctypedef unsigned long long[::1] U64s
ctypedef double[::1] F64s
ctypedef const unsigned int[::1] ConstU32s
ctypedef const unsigned long long[::1] ConstU64s
ctypedef const double[::1] ConstF64s

# As in layout.py.
cdef enum:
    DOCUMENT_SHIFT = 40
    PLACE_SHIFT = 12
    POSITION_BITS = 28
    POSITION_MASK = 268435455
    MAX_SPAN_WORDS = 4095
    LABEL_SHIFT = 6
    MAX_LABEL = 63
    MAX_EVENT_WORDS = 63
    FLAGS_SHIFT = 30
    FLAGS_MASK = 511
    MAX_OCCURRENCES = 1073741823
    TOKEN_START_SHIFT = 32
    TOKEN_LENGTH_SHIFT = 8
    MAX_TOKEN_BYTES = 16777215
    MAX_TERM_WORDS = 15
    SEGMENT_SHIFT = 48
    HIGH_HALF_SHIFT = 32
    MARKS_MASK = 65535
    TAG_MASK = 127
    FIELD_SHIFT = 4


cdef inline u64 eight_at(Bytes data, i64 at) noexcept nogil:
    cdef u64 value
    memcpy(&value, &data[at], 8)
    return value


cdef inline void put_eight(U8s data, i64 at, u64 value) noexcept nogil:
    memcpy(&data[at], &value, 8)
