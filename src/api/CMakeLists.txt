weft_library(weft_api weft_runtime)
target_compile_definitions(weft_api PRIVATE WEFT_VERSION="${PROJECT_VERSION}")
