# Embeds the shipped designs as the table wf_builtin_designs.
file(GLOB designs CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     ${PROJECT_SOURCE_DIR}/corpus/designs/*.yaml
     ${PROJECT_SOURCE_DIR}/corpus/proposals/*.yaml)
set(table ${PROJECT_BINARY_DIR}/builtin_designs.c)
add_custom_command(
  OUTPUT ${table}
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=${table} "-DFILES=${designs}"
          -P engine/rules/embed.cmake
  DEPENDS ${designs} engine/rules/embed.cmake
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  VERBATIM)
target_sources(wf_rules PRIVATE ${table})
