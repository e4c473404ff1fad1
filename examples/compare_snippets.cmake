# Fails unless every C block of the Markdown file DOCUMENT occurs in the file SOURCE, white space
# aside. With WHOLE, only the first block counts, and it must be the very text of SOURCE.
cmake_minimum_required(VERSION 3.21)

file(READ "${DOCUMENT}" rest)
file(READ "${SOURCE}" source)
string(REGEX REPLACE "[ \n]+" " " flat_source "${source}")

string(FIND "${rest}" "```c\n" start)
if(start EQUAL -1)
  message(FATAL_ERROR "${DOCUMENT} has no C block")
endif()

while(NOT start EQUAL -1)
  math(EXPR start "${start} + 5")
  string(SUBSTRING "${rest}" ${start} -1 rest)
  string(FIND "${rest}" "```" length)
  string(SUBSTRING "${rest}" 0 ${length} block)
  if(WHOLE)
    if(NOT block STREQUAL source)
      message(FATAL_ERROR "The first C block of ${DOCUMENT} differs from ${SOURCE}")
    endif()
    return()
  endif()

  string(REGEX REPLACE "[ \n]+" " " flat_block "${block}")
  string(FIND "${flat_source}" "${flat_block}" found)
  if(found EQUAL -1)
    message(FATAL_ERROR "This block of ${DOCUMENT} is not in ${SOURCE}:\n${block}")
  endif()
  string(FIND "${rest}" "```c\n" start)
endwhile()
