# Embeds the shipped litmus tests as the table wf_corpus_tests.
file(GLOB_RECURSE tests CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     ${PROJECT_SOURCE_DIR}/corpus/litmus/*.litmus
     ${PROJECT_SOURCE_DIR}/corpus/regressions/*.litmus
     ${PROJECT_SOURCE_DIR}/corpus/designs/probes/*.litmus)
set(rows "")
foreach(path ${tests})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${PROJECT_SOURCE_DIR}/${path} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND rows "    {\"${path}\", \"${bytes}\"},\n")
endforeach()
set(table ${PROJECT_BINARY_DIR}/generated/corpus_tests.c)
file(CONFIGURE OUTPUT ${table} @ONLY CONTENT "#include \"verify/corpus.h\"
const wf_corpus_test wf_corpus_tests[] = {
@rows@};
const int wf_corpus_test_count = WF_COUNT(wf_corpus_tests);
")
target_sources(wf_verify PRIVATE ${table})
