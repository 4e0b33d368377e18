# The index from mnemonics to the rows of table.c.
add_executable(index_opcodes ${CMAKE_CURRENT_LIST_DIR}/index_main.c
               ${CMAKE_CURRENT_LIST_DIR}/table.c)
target_include_directories(index_opcodes PRIVATE ${door})
target_link_libraries(index_opcodes wf_isa)
set(index ${PROJECT_BINARY_DIR}/generated/opcode_index.c)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/generated)
add_custom_command(OUTPUT ${index} COMMAND index_opcodes ${index}
                   DEPENDS index_opcodes VERBATIM)
target_sources(wf_opcodes PRIVATE ${index})
