"""All that speaks to numba or LLVM. There is no neuroscience here: skip it on a first reading."""
