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


cdef inline u64 eight_at(Bytes data, i64 at) noexcept nogil:
    cdef u64 value
    memcpy(&value, &data[at], 8)
    return value


cdef inline void put_eight(U8s data, i64 at, u64 value) noexcept nogil:
    memcpy(&data[at], &value, 8)
