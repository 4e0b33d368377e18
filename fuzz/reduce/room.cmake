# The shipped list of known faults is compiled in, to give findings their names.
set(shipped ${PROJECT_SOURCE_DIR}/corpus/known.yaml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shipped})
file(READ ${shipped} bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes ${bytes})
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/shipped_faults.c
     CONTENT "const char wf_shipped_faults[] = {${bytes}0};\n")
target_sources(wf_reduce PRIVATE ${PROJECT_BINARY_DIR}/generated/shipped_faults.c)
