weft_library(weft_cpu weft_programs)
