weft_library(weft_contract weft_support)
set_source_files_properties(messages.cpp PROPERTIES
                            COMPILE_DEFINITIONS WEFT_VERSION="${PROJECT_VERSION}")
