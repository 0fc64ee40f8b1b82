# Gives the targets Stakeout::static and Stakeout::shared.
if(TARGET Stakeout::static)
  return()
endif()

get_filename_component(_stakeout "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
add_library(Stakeout::static STATIC IMPORTED)
add_library(Stakeout::shared SHARED IMPORTED)
set_target_properties(Stakeout::static Stakeout::shared PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${_stakeout}/include")
set_target_properties(Stakeout::static PROPERTIES
  IMPORTED_LOCATION "${_stakeout}/lib/${CMAKE_STATIC_LIBRARY_PREFIX}stakeout_c${CMAKE_STATIC_LIBRARY_SUFFIX}")

if(WIN32)
  set_target_properties(Stakeout::static PROPERTIES INTERFACE_LINK_LIBRARIES "ntdll;userenv;ws2_32;dbghelp")
  set_target_properties(Stakeout::shared PROPERTIES
    IMPORTED_LOCATION "${_stakeout}/lib/stakeout_c.dll"
    IMPORTED_IMPLIB "${_stakeout}/lib/stakeout_c.dll.lib")
else()
  find_package(Threads REQUIRED)
  set_target_properties(Stakeout::static PROPERTIES INTERFACE_LINK_LIBRARIES "Threads::Threads;${CMAKE_DL_LIBS};m")
  set_target_properties(Stakeout::shared PROPERTIES
    IMPORTED_LOCATION "${_stakeout}/lib/libstakeout_c${CMAKE_SHARED_LIBRARY_SUFFIX}")
endif()
unset(_stakeout)
