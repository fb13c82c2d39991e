from desktop_search.loops.views cimport *
