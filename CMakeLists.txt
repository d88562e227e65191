# A front for tools that drive HPCG through CMake. It finds the compiler, MPI and OpenMP as the
# reference code's does, and leaves the rest to the Makefile.
cmake_minimum_required(VERSION 3.13)
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_BINARY_DIR)
  message(FATAL_ERROR "CMake would overwrite the Makefile here. Use: cmake -S . -B FOLDER")
endif()
project(swift-hpcg LANGUAGES CXX)

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET)
find_package(OpenMP QUIET)
option(HPCG_ENABLE_MPI "Run on several ranks" ${MPI_CXX_FOUND})
option(HPCG_ENABLE_OPENMP "Run several threads in a rank" ${OpenMP_CXX_FOUND})
set(HPCG_MAKE_VARIABLES "" CACHE STRING "More variables for the Makefile, such as CUDA=no;HWLOC=yes")

string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
set(flags "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}}")
set(variables MPI=no OPENMP=no)

if(HPCG_ENABLE_MPI)
  find_package(MPI REQUIRED)
  list(TRANSFORM MPI_CXX_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE includes)
  list(JOIN includes " " includes)
  list(JOIN MPI_CXX_LIBRARIES " " libraries)
  list(APPEND variables MPI=yes "MPinc=${includes}" "MPlib=${MPI_CXX_LINK_FLAGS} ${libraries}")
else()
  message(STATUS "HPCG_ENABLE_MPI is off: xhpcg will run as one rank only")
endif()

if(HPCG_ENABLE_OPENMP)
  find_package(OpenMP REQUIRED)
  string(APPEND flags " ${OpenMP_CXX_FLAGS}")
  list(APPEND variables OPENMP=yes)
endif()

find_program(GNU_MAKE NAMES gmake make)
cmake_host_system_information(RESULT cores QUERY NUMBER_OF_PHYSICAL_CORES)
set(make ${CMAKE_COMMAND} -E env --unset=MAKEFLAGS
  ${GNU_MAKE} --no-print-directory -j ${cores} -C ${PROJECT_SOURCE_DIR} arch=
  BUILD=${PROJECT_BINARY_DIR}/objects BIN=${PROJECT_BINARY_DIR}
  CXX=${CMAKE_CXX_COMPILER} "CXXFLAGS=${flags}" "LDFLAGS=${CMAKE_EXE_LINKER_FLAGS}"
  ${variables} ${HPCG_MAKE_VARIABLES})
add_custom_target(xhpcg ALL VERBATIM USES_TERMINAL COMMAND ${make})

install(CODE "set(make [==[${make}]==])")
install(CODE [[
  get_filename_component(prefix "${CMAKE_INSTALL_PREFIX}/" ABSOLUTE)
  execute_process(COMMAND ${make} install "PREFIX=${prefix}" RESULT_VARIABLE status)
  if(status)
    message(FATAL_ERROR "make install failed")
  endif()
]])
