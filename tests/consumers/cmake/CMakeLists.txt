cmake_minimum_required(VERSION 3.16)
project(consumer C CXX)

find_package(dpend ${WANTED_VERSION} REQUIRED)

foreach(kind dpend shared static)
  add_executable(with-${kind} ../main.c)
  target_link_libraries(with-${kind} PRIVATE dpend::${kind})
endforeach()

add_executable(from-cxx ../main.cpp)
target_link_libraries(from-cxx PRIVATE dpend::dpend)

# A project that ships the library beside its program needs this name.
file(GENERATE OUTPUT soname.txt CONTENT "$<TARGET_SONAME_FILE_NAME:dpend::shared>")
