cpdef tuple neighbours(str before, str after)
