# The libFuzzer and AFL++ drivers. Whichever compiler builds the rest, theirs
# compile engine/ again with instrumentation, and link it ahead of the ordinary
# libraries. Coverage of the oracles would only lead the fuzzers astray.
include(GNUInstallDirs)
set(driver_folder ${CMAKE_INSTALL_LIBEXECDIR}/wavefence)
file(RELATIVE_PATH from_program ${CMAKE_INSTALL_FULL_BINDIR}
     ${CMAKE_INSTALL_FULL_LIBEXECDIR}/wavefence)
target_compile_definitions(wf_drivers
                           PRIVATE WAVEFENCE_DRIVER_FOLDER="${from_program}")

# Another compiler cannot link libraries that were built with these flags.
set(wanted ON)
if(DEFINED ENV{WAVEFENCE_DRIVERS})
  set(wanted $ENV{WAVEFENCE_DRIVERS})
elseif(CMAKE_C_FLAGS MATCHES "-fsanitize|coverage|-fprofile|-flto")
  set(wanted OFF)
endif()
option(WAVEFENCE_DRIVERS "Build the libFuzzer and AFL++ drivers" ${wanted})
add_custom_target(drivers ALL)

set(driver_libraries drivers campaign search kernels validate generate reduce
    pipeline blame judge pairs match source
    hardware lane waits opcodes differential solver reports verdict llc lower legalizer
    waitcnt select rules program ir graph isa base)
set(driver_includes $<TARGET_PROPERTY:wf_drivers,INCLUDE_DIRECTORIES>)

# Compiles each source with `compiler`, and lists the objects in `variable`.
function(wavefence_instrument variable kind compiler)
  set(objects)
  foreach(source ${ARGN})
    file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${source})
    string(REPLACE "/" "_" name ${name})
    set(object ${PROJECT_BINARY_DIR}/${kind}/${name}.o)
    add_custom_command(
      OUTPUT ${object}
      COMMAND ${compiler} -std=c17 -O1 -gline-tables-only -D_GNU_SOURCE
              -DWAVEFENCE_VERSION="${PROJECT_VERSION}"
              "-I$<JOIN:${driver_includes},;-I>" -MD -MF ${object}.d -c
              ${source} -o ${object}
      DEPENDS ${source}
      DEPFILE ${object}.d
      COMMENT "Building ${kind} object ${name}.o"
      COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND objects ${object})
  endforeach()
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${kind})
  set(${variable} ${objects} PARENT_SCOPE)
endfunction()

# Links the objects into the program `name`, as part of the target `owner`.
function(wavefence_link_driver owner name linker)
  set(archives)
  set(libraries)
  foreach(room ${driver_libraries})
    get_target_property(type wf_${room} TYPE)
    if(type STREQUAL STATIC_LIBRARY)
      list(APPEND archives $<TARGET_FILE:wf_${room}>)
      list(APPEND libraries wf_${room})
    endif()
  endforeach()
  set(program ${PROJECT_BINARY_DIR}/${name})
  add_custom_command(
    OUTPUT ${program}
    COMMAND ${linker} ${ARGN} -Wl,--start-group ${archives} -Wl,--end-group
            ${Z3_LIBRARY} ${xxhash_LINK_LIBRARIES} ${jansson_LINK_LIBRARIES}
            ${yaml_LINK_LIBRARIES} ${icu_LINK_LIBRARIES} -lstdc++ -lm -ldl -pthread
            -o ${program}
    DEPENDS ${ARGN} ${libraries}
    COMMENT "Linking ${name}"
    COMMAND_EXPAND_LISTS VERBATIM)
  set(${owner} ${${owner}} ${program} PARENT_SCOPE)
  install(PROGRAMS ${program} DESTINATION ${driver_folder})
endfunction()

# Whether the command links a fuzz target: a compiler may lack its runtime.
function(wavefence_links_fuzz_target variable)
  set(probe ${PROJECT_BINARY_DIR}/CMakeFiles/fuzz_probe)
  file(WRITE ${probe}.c "int LLVMFuzzerTestOneInput(void) { return 0; }\n")
  execute_process(COMMAND ${ARGN} ${probe}.c -o ${probe}
                  RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
  string(COMPARE EQUAL "${failed}" 0 works)
  set(${variable} ${works} PARENT_SCOPE)
endfunction()

function(wavefence_add_libfuzzer)
  find_program(WAVEFENCE_CLANG NAMES clang-14 clang)
  set(clang ${WAVEFENCE_CLANG} -fsanitize=fuzzer,address,undefined
            -fno-sanitize-recover=all)
  wavefence_links_fuzz_target(works ${clang})
  if(NOT works)
    message(STATUS "No libFuzzer driver: it needs clang-14, libclang-rt-14-dev")
    return()
  endif()
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/engine/*/*.c)
  list(FILTER sources EXCLUDE REGEX "/engine/(tests|llc|ir)/[^/]*$")
  wavefence_instrument(engine libfuzzer "${clang}" ${sources})
  wavefence_instrument(programs libfuzzer "${clang}" ${here}/programs_main.c)
  wavefence_instrument(readers libfuzzer "${clang}" ${here}/readers_main.c
                       ${PROJECT_SOURCE_DIR}/fuzz/reduce/known.c)
  set(files)
  wavefence_link_driver(files wavefence-libfuzzer "${clang}" ${programs}
                        ${engine})
  wavefence_link_driver(files wavefence-fuzz-readers "${clang}" ${readers}
                        ${engine})
  add_custom_target(driver-libfuzzer DEPENDS ${files})
  add_dependencies(drivers driver-libfuzzer)
endfunction()

function(wavefence_add_afl)
  find_program(WAVEFENCE_AFL_CLANG afl-clang-fast)
  set(afl ${CMAKE_COMMAND} -E env AFL_QUIET=1 AFL_DONT_OPTIMIZE=1
          ${WAVEFENCE_AFL_CLANG})
  wavefence_links_fuzz_target(works ${afl} -fsanitize=fuzzer)
  if(NOT works)
    message(STATUS "No AFL++ driver: it needs afl++")
    return()
  endif()
  set(sources ${here}/programs_main.c)
  foreach(room select legalizer waitcnt lower)
    file(GLOB more CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/engine/${room}/*.c)
    list(APPEND sources ${more})
  endforeach()
  wavefence_instrument(objects afl "${afl}" ${sources})
  set(files)
  wavefence_link_driver(files wavefence-afl "${afl};-fsanitize=fuzzer"
                        ${objects})

  # afl-fuzz loads the mutator, so what it uses must suit a shared library.
  foreach(room base isa program generate)
    target_compile_options(wf_${room} PRIVATE -fPIC -fno-semantic-interposition)
  endforeach()
  add_library(wavefence-afl-mutator MODULE ${here}/afl_mutator_main.c
              ${here}/mutator.c ${here}/recipe.c ${here}/settings.c
              ${here}/upcoming.c
              ${PROJECT_SOURCE_DIR}/fuzz/search/aim.c)
  set_target_properties(wavefence-afl-mutator PROPERTIES PREFIX ""
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_include_directories(wavefence-afl-mutator PRIVATE ${driver_includes})
  target_link_libraries(wavefence-afl-mutator PRIVATE wf_generate)
  install(TARGETS wavefence-afl-mutator DESTINATION ${driver_folder})
  add_custom_target(driver-afl DEPENDS ${files} wavefence-afl-mutator)
  add_dependencies(drivers driver-afl)
endfunction()

if(WAVEFENCE_DRIVERS)
  set(here ${CMAKE_CURRENT_LIST_DIR})
  wavefence_add_libfuzzer()
  wavefence_add_afl()
endif()
