# The program that `wavefence bench` starts. It lives where the drivers do.
wavefence_catalog(bench bench bench.h wf_benches)

add_executable(wavefence-bench ${CMAKE_CURRENT_LIST_DIR}/bench_main.c)
target_link_libraries(wavefence-bench wf_bench)
add_dependencies(product wavefence-bench)
install(TARGETS wavefence-bench DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/wavefence)
