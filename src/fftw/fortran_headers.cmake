# Writes fftw3.f and fftw3.f03, which Fortran programs include. The constants come from our fftw3.h.

function(tunefft_fftw_constants header old_result new_result)
  file(STRINGS "${header}" lines REGEX "FFTW_[A-Z0-9_]+ (= [0-9]|0x|\\([-+]1\\))")
  foreach(line IN LISTS lines)
    string(REGEX MATCH "(FFTW_[A-Z0-9_]+) [=( +]*(-?[0-9][0-9x]*)" found "${line}")
    math(EXPR value "${CMAKE_MATCH_2}")
    string(APPEND old "      INTEGER ${CMAKE_MATCH_1}\n      PARAMETER (${CMAKE_MATCH_1}=${value})\n")
    string(APPEND new "integer(C_INT), parameter :: ${CMAKE_MATCH_1} = ${value}\n")
  endforeach()
  set(${old_result} "${old}" PARENT_SCOPE)
  set(${new_result} "${new}" PARENT_SCOPE)
endfunction()

# tunefft_fftw_declare(RESULT NAME [TYPE:]ARGUMENT...) appends an interface to `text`. RESULT is a
# type or `none`. The types are the variables `type_*`, and that of an argument is by default `int`.
macro(tunefft_fftw_declare result name)
  set(names)
  set(declarations)
  foreach(argument ${ARGN})
    string(REGEX MATCH "^(([a-z0-9]+):)?(.*)$" found "${argument}")
    set(type "${type_int}")
    if(CMAKE_MATCH_2)
      set(type "${type_${CMAKE_MATCH_2}}")
    endif()
    list(APPEND names ${CMAKE_MATCH_3})
    string(APPEND declarations "    ${type} :: ${CMAKE_MATCH_3}\n")
  endforeach()
  list(JOIN names "," names)
  set(unit subroutine)
  if(NOT "${result}" STREQUAL "none")
    set(unit function)
    string(REPLACE ", value" "" type "${type_${result}}")
    string(APPEND declarations "    ${type} :: ${prefix}${name}\n")
  endif()
  string(APPEND text "  ${unit} ${prefix}${name}(${names}) &\n      bind(C, name='${prefix}${name}')\n"
                     "    import\n${declarations}  end ${unit}\n")
endmacro()

# The planners and the executing of one kind of transform, whose arrays have these types.
macro(tunefft_fftw_declare_kind kind in out)
  set(extra ${ARGN})
  tunefft_fftw_declare(pointer plan_${kind} rank ints:n ${in}:in ${out}:out ${extra} flags)
  tunefft_fftw_declare(pointer plan_many_${kind} rank ints:n howmany ${in}:in ints:inembed istride
                       idist ${out}:out ints:onembed ostride odist ${extra} flags)
  foreach(bits "" 64)
    tunefft_fftw_declare(pointer plan_guru${bits}_${kind} rank dims${bits}:dims howmany_rank
                         dims${bits}:howmany_dims ${in}:in ${out}:out ${extra} flags)
  endforeach()
  set(rank 0)
  foreach(lengths n "n0;n1" "n0;n1;n2")
    math(EXPR rank "${rank} + 1")
    if("${kind}" STREQUAL "r2r")
      string(REPLACE n kind:kind extra "${lengths}")
    endif()
    tunefft_fftw_declare(pointer plan_${kind}_${rank}d ${lengths} ${in}:in ${out}:out ${extra} flags)
  endforeach()
  tunefft_fftw_declare(none execute_${kind} pointer:p ${in}:in ${out}:out)
endmacro()

macro(tunefft_fftw_declare_split kind)
  set(arrays ${ARGN})
  list(TRANSFORM arrays PREPEND reals:)
  foreach(bits "" 64)
    tunefft_fftw_declare(pointer plan_guru${bits}_split_${kind} rank dims${bits}:dims howmany_rank
                         dims${bits}:howmany_dims ${arrays} flags)
  endforeach()
  tunefft_fftw_declare(none execute_split_${kind} pointer:p ${arrays})
endmacro()

function(tunefft_fftw_interfaces prefix real_kind result)
  set(list_of ", dimension(*), intent(in)")
  set(type_int "integer(C_INT), value")
  set(type_size "integer(C_SIZE_T), value")
  set(type_kind "integer(C_FFTW_R2R_KIND), value")
  set(type_double "real(C_DOUBLE), value")
  set(type_pointer "type(C_PTR), value")
  set(type_procedure "type(C_FUNPTR), value")
  set(type_count "real(C_DOUBLE), intent(out)")
  set(type_ints "integer(C_INT)${list_of}")
  set(type_kinds "integer(C_FFTW_R2R_KIND)${list_of}")
  set(type_text "character(C_CHAR)${list_of}")
  set(type_dims "type(${prefix}iodim)${list_of}")
  set(type_dims64 "type(${prefix}iodim64)${list_of}")
  set(type_reals "real(${real_kind}), dimension(*)")
  set(type_complexes "complex(${real_kind}_COMPLEX), dimension(*)")

  set(text "type, bind(C) :: ${prefix}iodim\n  integer(C_INT) :: n, is, os\nend type\n")
  string(APPEND text "type, bind(C) :: ${prefix}iodim64\n  integer(C_INTPTR_T) :: n, is, os\n"
                     "end type\ninterface\n")
  tunefft_fftw_declare_kind(dft complexes complexes sign)
  tunefft_fftw_declare_kind(dft_r2c reals complexes)
  tunefft_fftw_declare_kind(dft_c2r complexes reals)
  tunefft_fftw_declare_kind(r2r reals reals kinds:kind)
  tunefft_fftw_declare_split(dft ri ii ro io)
  tunefft_fftw_declare_split(dft_r2c in ro io)
  tunefft_fftw_declare_split(dft_c2r ri ii out)
  foreach(line
          "none destroy_plan pointer:p" "none forget_wisdom" "none cleanup"
          "none set_timelimit double:t" "none plan_with_nthreads nthreads" "int planner_nthreads"
          "int init_threads" "none cleanup_threads" "none make_planner_thread_safe"
          "int export_wisdom_to_filename text:filename" "pointer export_wisdom_to_string"
          "none export_wisdom_to_file pointer:output_file" "int import_system_wisdom"
          "none export_wisdom procedure:write_char pointer:data"
          "int import_wisdom procedure:read_char pointer:data"
          "int import_wisdom_from_filename text:filename"
          "int import_wisdom_from_file pointer:input_file"
          "int import_wisdom_from_string text:input_string"
          "none fprint_plan pointer:p pointer:output_file" "none print_plan pointer:p"
          "pointer sprint_plan pointer:p" "pointer malloc size:n" "pointer alloc_real size:n"
          "pointer alloc_complex size:n" "none free pointer:p" "int alignment_of reals:p"
          "none flops pointer:p count:add count:mul count:fmas" "double estimate_cost pointer:p"
          "double cost pointer:p")
    separate_arguments(words UNIX_COMMAND "${line}")
    tunefft_fftw_declare(${words})
  endforeach()
  set(${result} "${text}end interface\n" PARENT_SCOPE)
endfunction()

function(tunefft_write_fortran_headers header folder)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${header}")
  tunefft_fftw_constants("${header}" old new)
  tunefft_fftw_interfaces(fftw_ C_DOUBLE double)
  tunefft_fftw_interfaces(fftwf_ C_FLOAT single)
  set(title "! The interface of FFTW 3, as libtunefft_fftw has it.\n")
  file(CONFIGURE OUTPUT "${folder}/fftw3.f" CONTENT "${title}${old}")
  file(CONFIGURE OUTPUT "${folder}/fftw3.f03"
       CONTENT "${title}integer, parameter :: C_FFTW_R2R_KIND = C_INT32_T\n${new}${double}${single}")
endfunction()
