# Sets amd_compiler to a command that compiles OpenCL C for AMD's GPUs, if there is one. The library
# of built-in functions is bitcode, which a clang older than its own cannot read.

set(probe "${CMAKE_CURRENT_BINARY_DIR}/probe.cl")
file(WRITE "${probe}" "kernel void probe(global int *p) { p[get_global_id(0)] = 0; }\n")
file(GLOB libraries /opt/rocm/amdgcn/bitcode /usr/lib/*/amdgcn/bitcode
     /usr/lib/llvm-*/lib/clang/*/amdgcn/bitcode)
file(GLOB compilers /opt/rocm/llvm/bin/clang /usr/bin/clang /usr/bin/clang-[0-9][0-9])

foreach(library IN LISTS libraries)
  foreach(compiler IN LISTS compilers)
    set(command "${compiler}" -x cl -cl-std=CL1.2 -w -O3 --target=amdgcn-amd-amdhsa
                "--rocm-device-lib-path=${library}")
    execute_process(COMMAND ${command} -mcpu=gfx90a -S -o - "${probe}" RESULT_VARIABLE status
                    OUTPUT_QUIET ERROR_QUIET)
    if(status EQUAL 0)
      list(JOIN command " " amd_compiler)
      return()
    endif()
  endforeach()
endforeach()
