# VkFFT 1.3.4 cannot convolve a batch in 1D with one filter, so the benchmark compiles a copy of its
# vkFFT_Convolution.h with two lines added. Plain transforms do not use that file's product.
#
# 1. The generator tests a stale value, opens an `if` that it never closes, and the kernel does not
#    compile. The line sets the value as the closing test has it.
# 2. It reads another spectrum for each entry of the batch, which would cost half as much traffic
#    again. The line drops that offset.
#
# If another version lacks either place, nothing is written and VkFFT gets no convolution.

function(tunefft_mend_vkfft_convolution target folder)
  set(header vkFFT/vkFFT_CodeGen/vkFFT_KernelsLevel1/PrePostProcessing/vkFFT_Convolution.h)
  if(NOT EXISTS "${folder}/${header}")
    return()
  endif()
  file(READ "${folder}/${header}" text)
  set(bound "PfAdd(sc, &sc->inoutID_y, &sc->inoutID_y, &sc->shiftY);")
  set(offset "appendKernelOffset(sc, 0, (int)strideType);")
  string(FIND "${text}" "${bound}" bound_at)
  string(FIND "${text}" "${offset}" offset_at)
  if(bound_at EQUAL -1 OR offset_at EQUAL -1)
    return()
  endif()
  string(REPLACE "${bound}" "${bound} temp_int.data.i = batching_localSize.data.i;" text "${text}")
  string(REPLACE "${offset}" "${offset} PfSetToZero(sc, &sc->blockInvocationID);" text "${text}")

  set(mended "${CMAKE_CURRENT_BINARY_DIR}/vkfft-mended")
  file(WRITE "${mended}/next.h" "${text}")
  # An unchanged copy keeps its date, and causes no rebuild.
  configure_file("${mended}/next.h" "${mended}/${header}" COPYONLY)
  target_include_directories(${target} SYSTEM BEFORE PRIVATE "${mended}")
  target_compile_definitions(${target} PRIVATE HAVE_VKFFT_CONVOLUTION)
endfunction()
