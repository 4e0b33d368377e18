# LLVM's headers are needed to build, and its library only to run `validate`.
find_path(LLVM_C_FOLDER llvm-c/Core.h REQUIRED
          HINTS /usr/lib/llvm-22/include /usr/lib64/llvm22/include)
target_include_directories(wf_ir SYSTEM PRIVATE ${LLVM_C_FOLDER})
target_compile_definitions(wf_ir PRIVATE WAVEFENCE_LLVM_LIBRARY="libLLVM.so.22.1")
