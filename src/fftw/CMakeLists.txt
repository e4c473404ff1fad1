# libtunefft_fftw: FFTW's interface over tunefft. It neither includes nor links FFTW.

add_compile_definitions(TFW_BUILDING)
add_library(tunefft_fftw SHARED device.c direct.c effort.c foreign_wisdom.c messages.c original.c
                                packed.c plan.c request.c set.c stand_in.c wisdom.c wisdom_reader.c)
add_library(tunefft::fftw ALIAS tunefft_fftw)
include(fortran_headers.cmake)
set(written "${CMAKE_CURRENT_BINARY_DIR}/include")
tunefft_write_fortran_headers("${CMAKE_CURRENT_SOURCE_DIR}/include/fftw3.h" "${written}")
target_include_directories(tunefft_fftw PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
                                               "$<BUILD_INTERFACE:${written}>")
target_link_libraries(tunefft_fftw PRIVATE tunefft tunefft_base)
set_target_properties(tunefft_fftw PROPERTIES C_VISIBILITY_PRESET hidden VERSION ${PROJECT_VERSION}
                                              SOVERSION ${PROJECT_VERSION_MAJOR})
if(WIN32)
  set(pattern "TFW\\(([a-z0-9_]+)\\)")
  tunefft_find_names(functions "${pattern}\\(" include/fftw3_precision.h)
  tunefft_find_names(strings "const char ${pattern}" include/fftw3_precision.h)
  tunefft_find_names(subroutines "\nFORTRAN\\(([a-z0-9_]+)" interface/fortran.c
                     interface/fortran_planners.c)
  set(entries)
  foreach(name IN LISTS functions)
    list(APPEND entries fftw_${name} fftwf_${name})
  endforeach()
  foreach(name IN LISTS strings)
    list(APPEND entries "fftw_${name} DATA" "fftwf_${name} DATA")
  endforeach()
  foreach(name IN LISTS subroutines)
    foreach(subroutine dfftw_${name}_ sfftw_${name}_)
      list(APPEND entries ${subroutine} ${subroutine}_=${subroutine})
    endforeach()
  endforeach()
  tunefft_export(tunefft_fftw ${entries})
  set_target_properties(tunefft_fftw PROPERTIES PREFIX "")
elseif(NOT APPLE)
  # Our functions call each other and never FFTW's of the same name. The library stays loaded,
  # because its context and the driver's threads do.
  target_link_options(tunefft_fftw PRIVATE LINKER:-Bsymbolic-functions LINKER:-z,nodelete)
endif()

foreach(precision single double)
  set(part tunefft_fftw_${precision})
  add_library(${part} OBJECT interface/advanced.c interface/basic.c interface/fortran.c
              interface/fortran_planners.c interface/guru.c interface/memory.c interface/plans.c
              interface/settings.c interface/wisdom_io.c)
  target_include_directories(${part} PRIVATE . include)
  target_link_libraries(${part} PRIVATE tunefft tunefft_base)
  set_target_properties(${part} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
  target_sources(tunefft_fftw PRIVATE $<TARGET_OBJECTS:${part}>)
endforeach()
target_compile_definitions(tunefft_fftw_single PRIVATE TFW_SINGLE)

# The header has a folder of its own, so that it never hides FFTW's by surprise.
tunefft_install_library(tunefft_fftw NAME fftw HEADER_FOLDER tunefft/fftw
                        HEADERS include/fftw3.h include/fftw3_precision.h "${written}/fftw3.f"
                                "${written}/fftw3.f03"
                        DESCRIPTION "The interface of FFTW 3 over tunefft")
