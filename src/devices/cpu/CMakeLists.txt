weft_library(weft_cpu weft_runtime)
