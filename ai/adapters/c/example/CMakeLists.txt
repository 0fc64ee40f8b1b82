cmake_minimum_required(VERSION 3.16)
project(cellar C CXX)

# Elsewhere, give the package's folder with -DCMAKE_PREFIX_PATH.
find_package(Stakeout REQUIRED HINTS "${CMAKE_CURRENT_SOURCE_DIR}/..")

add_executable(cellar cellar.c)
set_target_properties(cellar PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_link_libraries(cellar PRIVATE Stakeout::static)

add_executable(game game.cpp)
target_compile_features(game PRIVATE cxx_std_17)
target_link_libraries(game PRIVATE Stakeout::shared)
if(WIN32)
  add_custom_command(TARGET game POST_BUILD
    COMMAND "${CMAKE_COMMAND}" -E copy "$<TARGET_FILE:Stakeout::shared>" "$<TARGET_FILE_DIR:game>")
endif()
