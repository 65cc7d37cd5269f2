weft_library(weft_support)
