weft_library(weft_cuda weft_runtime)
