# The wavefence program, and the lists of its commands and benchmarks.

# Each FOLDER/KIND_NAME.c defines `const wf_KIND wf_KIND_NAME`.
function(wavefence_catalog kind folder list)
  file(GLOB members CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/${kind}_*.c)
  set(declarations "")
  set(entries "")
  foreach(member ${members})
    get_filename_component(member ${member} NAME_WE)
    string(APPEND declarations "extern const wf_${kind} wf_${member};\n")
    string(APPEND entries "&wf_${member}, ")
  endforeach()
  set(output ${PROJECT_BINARY_DIR}/generated/${list}.c)
  file(CONFIGURE OUTPUT ${output} CONTENT
       "#include \"cli/catalog.h\"\n${declarations}const wf_${kind} *const ${list}[] = {${entries}NULL};\n")
  target_sources(wf_cli PRIVATE ${output})
endfunction()

wavefence_catalog(command fuzz/cli wf_commands)
wavefence_catalog(bench fuzz/bench wf_benches)

add_executable(wavefence ${CMAKE_CURRENT_LIST_DIR}/wavefence_main.c)
target_link_libraries(wavefence wf_cli)

add_executable(describe ${CMAKE_CURRENT_LIST_DIR}/describe_main.c)
target_link_libraries(describe wf_cli)
add_custom_command(OUTPUT wavefence.1 wavefence.bash DEPENDS describe
                   COMMAND describe wavefence.1 wavefence.bash)

# All that is installed, without the tests.
add_custom_target(product ALL DEPENDS wavefence wavefence.1 wavefence.bash)
if(TARGET drivers)
  add_dependencies(product drivers)
endif()
