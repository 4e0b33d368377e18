cmake_minimum_required(VERSION 3.20)
project(wavefence VERSION 0.1.0 LANGUAGES C)

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# Asserts stay on in every build: a wrong verdict is worse than an abort.
if(NOT CMAKE_BUILD_TYPE)
  add_compile_options(-O2)
endif()
option(WAVEFENCE_WERROR "Treat warnings as errors" OFF)
option(WAVEFENCE_TESTS "Build the tests" ON)

add_compile_definitions(_GNU_SOURCE WAVEFENCE_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wconversion -Wshadow -Wswitch-enum
                    $<$<BOOL:${WAVEFENCE_WERROR}>:-Werror>)
# In C an enumerator is an int, so a named constant may meet a double. gcc ignores
# this flag, and clang-tidy reads it from gcc's commands.
add_compile_options(-Wno-enum-float-conversion)

include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(yaml REQUIRED IMPORTED_TARGET yaml-0.1)
pkg_check_modules(icu REQUIRED IMPORTED_TARGET icu-i18n icu-uc)
pkg_check_modules(elf REQUIRED IMPORTED_TARGET libelf)
pkg_check_modules(compression REQUIRED IMPORTED_TARGET zlib libzstd)
find_path(UTHASH_FOLDER uthash.h REQUIRED)
find_library(Z3_LIBRARY z3 REQUIRED)
if(WAVEFENCE_TESTS)
  pkg_check_modules(cmocka IMPORTED_TARGET cmocka)
  if(NOT cmocka_FOUND)
    message(WARNING "cmocka is absent, so the tests are not built")
    set(WAVEFENCE_TESTS OFF)
  endif()
  enable_testing()
endif()

# wavefence_room(NAME FOLDER [LIBRARIES...]) makes the library wf_NAME of the C
# files in FOLDER. Its headers are reached as "NAME/file.h", through an include
# path that holds this room alone, so a room sees only the rooms that it lists.
function(wavefence_room name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.c)
  list(FILTER sources EXCLUDE REGEX "_main\\.c$")
  string(REPLACE "/" "_" door ${folder})
  set(door ${PROJECT_BINARY_DIR}/include/${door})
  file(MAKE_DIRECTORY ${door})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${door}/${name} SYMBOLIC)
  if(sources)
    add_library(wf_${name} STATIC ${sources})
    set(reach PUBLIC)
  else()
    add_library(wf_${name} INTERFACE)
    set(reach INTERFACE)
  endif()
  target_include_directories(wf_${name} ${reach} ${door})
  target_link_libraries(wf_${name} ${reach} ${ARGN})
  set_property(GLOBAL APPEND PROPERTY WAVEFENCE_ROOMS wf_${name})
  # What else a room builds (generated sources, programs) is in its room.cmake.
  file(GLOB extra CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/room.cmake)
  if(extra)
    include(${extra})
  endif()
endfunction()

# The layering. Oracles and reports never see how the engine lowers.
wavefence_room(base engine/base PkgConfig::xxhash PkgConfig::icu m stdc++)
wavefence_room(isa engine/isa wf_base)
wavefence_room(graph engine/graph wf_isa)
wavefence_room(program engine/program wf_graph)
wavefence_room(ir engine/ir wf_graph ${CMAKE_DL_LIBS})
wavefence_room(rules engine/rules wf_program PkgConfig::yaml)
wavefence_room(select engine/select wf_rules)
wavefence_room(legalizer engine/legalizer wf_select)
wavefence_room(waitcnt engine/waitcnt wf_select)
wavefence_room(lower engine/lower wf_legalizer wf_waitcnt)
wavefence_room(llc engine/llc wf_select wf_ir Threads::Threads)

wavefence_room(verdict oracles/verdict wf_graph)
wavefence_room(solver oracles/solver wf_base ${Z3_LIBRARY} stdc++)
wavefence_room(source oracles/source wf_verdict wf_solver)
wavefence_room(opcodes oracles/opcodes wf_verdict)
wavefence_room(waits oracles/waits wf_verdict wf_opcodes)
wavefence_room(lane oracles/lane wf_verdict wf_opcodes)
wavefence_room(hardware oracles/hardware wf_lane wf_waits wf_solver)
wavefence_room(match oracles/match wf_lane)
wavefence_room(judge oracles/judge wf_source wf_hardware wf_match)
wavefence_room(pairs oracles/pairs wf_hardware)
wavefence_room(differential oracles/differential wf_waits)

wavefence_room(reports reports wf_verdict wf_program PkgConfig::jansson)

wavefence_room(blame fuzz/blame wf_lower wf_llc wf_reports)
wavefence_room(pipeline fuzz/pipeline wf_blame wf_judge wf_differential
               Threads::Threads)
wavefence_room(generate fuzz/generate wf_program)
wavefence_room(reduce fuzz/reduce wf_pipeline)
wavefence_room(validate fuzz/validate wf_pipeline wf_pairs Threads::Threads)
wavefence_room(kernels fuzz/kernels wf_validate Threads::Threads)
wavefence_room(search fuzz/search wf_generate wf_reduce wf_kernels
               Threads::Threads)
wavefence_room(campaign fuzz/campaign wf_search)
wavefence_room(prove fuzz/prove wf_generate wf_pipeline)
wavefence_room(verify fuzz/verify wf_search wf_prove)
wavefence_room(audit fuzz/audit wf_pipeline PkgConfig::elf PkgConfig::compression)
wavefence_room(drivers fuzz/drivers wf_campaign)
wavefence_room(cli fuzz/cli wf_verify wf_audit wf_validate wf_drivers)
wavefence_room(bench fuzz/bench wf_cli)

# Each FOLDER/tests/test_NAME.c is a cmocka program, and each test_NAME.sh a
# script that is given the wavefence program. Other C files there are helpers.
# Tests run in the source tree and exit 77 to be skipped.
if(WAVEFENCE_TESTS)
  get_property(rooms GLOBAL PROPERTY WAVEFENCE_ROOMS)
  file(GLOB files CONFIGURE_DEPENDS engine/tests/* oracles/tests/*
       reports/tests/* fuzz/tests/*)
  set(helpers ${files})
  list(FILTER helpers INCLUDE REGEX "\\.c$")
  list(FILTER helpers EXCLUDE REGEX "/test_[^/]*$")
  if(helpers)
    add_library(wf_test_helpers STATIC ${helpers})
    target_include_directories(wf_test_helpers PUBLIC ${PROJECT_SOURCE_DIR})
    target_link_libraries(wf_test_helpers PUBLIC ${rooms} PkgConfig::cmocka)
    list(PREPEND rooms wf_test_helpers)
  endif()
  list(FILTER files INCLUDE REGEX "/test_[^/]*\\.(c|sh)$")
  foreach(file ${files})
    get_filename_component(name ${file} NAME_WE)
    if(file MATCHES "\\.c$")
      add_executable(${name} ${file})
      target_link_libraries(${name} ${rooms} PkgConfig::cmocka)
      add_test(NAME ${name} COMMAND ${name})
    else()
      add_test(NAME ${name} COMMAND bash ${file} ${PROJECT_BINARY_DIR}/wavefence)
    endif()
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600
                         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  endforeach()
endif()

# Installation. The designs are inside the program, and the drivers' room
# installs the drivers.
install(TARGETS wavefence)
install(FILES ${PROJECT_BINARY_DIR}/wavefence.1
        DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_BINARY_DIR}/wavefence.bash RENAME wavefence
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(DIRECTORY corpus DESTINATION ${CMAKE_INSTALL_DATADIR}/wavefence)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The wavefence project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY
    "Memory-model fuzzer and verifier for LLVM's AMDGPU backend")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Lowers programs of atomics, fences and LDS DMA with llc or its own engine,
and asks a memory model whether the code can misbehave.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "llvm-22") # llc, and the library that reads IR
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "clang-22, graphviz")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "afl++")
include(CPack)
