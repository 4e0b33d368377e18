# The wavefence program, and the list of its commands.

# Each fuzz/ROOM/KIND_NAME.c defines `const wf_KIND wf_KIND_NAME`, and the room
# gains the list of them that its header declares.
function(wavefence_catalog kind room header list)
  file(GLOB members CONFIGURE_DEPENDS
       ${PROJECT_SOURCE_DIR}/fuzz/${room}/${kind}_*.c)
  list(FILTER members EXCLUDE REGEX "_main\\.c$")
  set(declarations "")
  set(entries "")
  foreach(member ${members})
    get_filename_component(member ${member} NAME_WE)
    string(APPEND declarations "extern const wf_${kind} wf_${member};\n")
    string(APPEND entries "&wf_${member}, ")
  endforeach()
  set(output ${PROJECT_BINARY_DIR}/generated/${list}.c)
  file(CONFIGURE OUTPUT ${output} CONTENT
       "#include \"${room}/${header}\"\n${declarations}const wf_${kind} *const ${list}[] = {${entries}NULL};\n")
  target_sources(wf_${room} PRIVATE ${output})
endfunction()

wavefence_catalog(command cli catalog.h wf_commands)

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
