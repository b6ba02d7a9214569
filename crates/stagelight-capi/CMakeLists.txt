# Builds libstagelight with Cargo, and installs it with its header and its pkg-config and CMake files:
#
#   cmake -S crates/stagelight-capi -B target/c && cmake --build target/c && cmake --install target/c --prefix DIR
cmake_minimum_required(VERSION 3.16)

# A package of this crate states its own version. In a checkout, the workspace does.
set(workspace "${CMAKE_CURRENT_LIST_DIR}")
file(STRINGS "${workspace}/Cargo.toml" version REGEX "^version = " LIMIT_COUNT 1)
if(NOT version)
  get_filename_component(workspace "${workspace}/../.." ABSOLUTE)
  file(STRINGS "${workspace}/Cargo.toml" version REGEX "^version = " LIMIT_COUNT 1)
endif()
string(REGEX MATCH "[0-9.]+" version "${version}")
project(stagelight VERSION "${version}" LANGUAGES C)
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(STAGELIGHT_PROFILE release CACHE STRING "The Cargo profile")
set(STAGELIGHT_TARGET "" CACHE STRING "The Rust target, for a cross build")
set(STAGELIGHT_PREBUILT "" CACHE PATH "A folder with the libraries and native-static-libs.txt, in place of a build")

if(STAGELIGHT_PREBUILT)
  set(built "${STAGELIGHT_PREBUILT}")
else()
  find_program(STAGELIGHT_CARGO cargo HINTS "$ENV{CARGO_HOME}/bin" "$ENV{HOME}/.cargo/bin")
  if(NOT STAGELIGHT_CARGO)
    message(FATAL_ERROR "Cargo is missing. Run scripts/setup, or install Rust.")
  endif()
  set(STAGELIGHT_TARGET_DIR "${workspace}/target" CACHE PATH "Where Cargo builds")
  string(REGEX REPLACE "^dev$" debug profile_folder "${STAGELIGHT_PROFILE}")
  set(built "${STAGELIGHT_TARGET_DIR}/${STAGELIGHT_TARGET}/${profile_folder}")
  if(STAGELIGHT_TARGET)
    set(target_option --target "${STAGELIGHT_TARGET}")
  endif()
  # Cargo optimises across crates only if no rlib is asked for.
  add_custom_target(stagelight-cargo ALL
    COMMAND "${STAGELIGHT_CARGO}" rustc --locked --package stagelight-capi --lib --crate-type cdylib,staticlib
            --profile "${STAGELIGHT_PROFILE}" --target-dir "${STAGELIGHT_TARGET_DIR}" ${target_option}
            -- --print "native-static-libs=${built}/native-static-libs.txt"
    WORKING_DIRECTORY "${workspace}" USES_TERMINAL VERBATIM)
endif()

# The installed names are those that build.rs gives the shared library. On Windows it keeps Cargo's, which is what its
# import library asks for.
set(lib "${CMAKE_INSTALL_LIBDIR}")
set(static "${lib}/libstagelight.a")
if(WIN32)
  set(shared "${CMAKE_INSTALL_BINDIR}/stagelight_capi.dll")
  install(PROGRAMS "${built}/stagelight_capi.dll" DESTINATION "${CMAKE_INSTALL_BINDIR}")
  if(MSVC)
    set(static "${lib}/stagelight-static.lib")
    set(import "${lib}/stagelight.lib")
    install(FILES "${built}/stagelight_capi.dll.lib" DESTINATION "${lib}" RENAME stagelight.lib)
  else()
    set(import "${lib}/libstagelight.dll.a")
    install(FILES "${built}/libstagelight_capi.dll.a" DESTINATION "${lib}" RENAME libstagelight.dll.a)
  endif()
else()
  set(link "libstagelight${CMAKE_SHARED_LIBRARY_SUFFIX}")
  if(APPLE)
    set(name libstagelight.1.dylib)
  elseif(ANDROID)
    set(name "${link}")
  else()
    set(name libstagelight.so.1)
  endif()
  set(shared "${lib}/${name}")
  install(PROGRAMS "${built}/libstagelight_capi${CMAKE_SHARED_LIBRARY_SUFFIX}" DESTINATION "${lib}" RENAME "${name}")
  if(NOT name STREQUAL link)
    file(CREATE_LINK "${name}" "${PROJECT_BINARY_DIR}/${link}" SYMBOLIC)
    install(FILES "${PROJECT_BINARY_DIR}/${link}" DESTINATION "${lib}")
  endif()
endif()
get_filename_component(static_name "${static}" NAME)
install(FILES "${built}/${CMAKE_STATIC_LIBRARY_PREFIX}stagelight_capi${CMAKE_STATIC_LIBRARY_SUFFIX}"
        DESTINATION "${lib}" RENAME "${static_name}")
install(FILES include/stagelight.h DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")

# Each of these finds the prefix from its own place, so the installed tree can be moved.
file(RELATIVE_PATH up "/${lib}/pkgconfig" "/")
string(REGEX REPLACE "/$" "" up "${up}")
configure_file(cmake/stagelight.pc.in stagelight.pc @ONLY)
write_basic_package_version_file(stagelightConfigVersion.cmake COMPATIBILITY AnyNewerVersion)

# The system's libraries are known only once rustc has run, so they are filled in as the files are installed.
string(CONCAT system_libraries @ system_libraries @)
configure_file(cmake/stagelight-static.pc.in stagelight-static.pc.in @ONLY)
configure_package_config_file(cmake/stagelightConfig.cmake.in stagelightConfig.cmake.in
                              INSTALL_DESTINATION "${lib}/cmake/stagelight" NO_SET_AND_CHECK_MACRO)
install(CODE "
  file(STRINGS \"${built}/native-static-libs.txt\" system_libraries)
  foreach(file stagelight-static.pc stagelightConfig.cmake)
    configure_file(\"${PROJECT_BINARY_DIR}/\${file}.in\" \"${PROJECT_BINARY_DIR}/\${file}\" @ONLY)
  endforeach()")
install(FILES "${PROJECT_BINARY_DIR}/stagelight.pc" "${PROJECT_BINARY_DIR}/stagelight-static.pc"
        DESTINATION "${lib}/pkgconfig")
install(FILES "${PROJECT_BINARY_DIR}/stagelightConfig.cmake" "${PROJECT_BINARY_DIR}/stagelightConfigVersion.cmake"
        DESTINATION "${lib}/cmake/stagelight")
