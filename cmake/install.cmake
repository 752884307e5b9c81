# What `cmake --install` puts where, and the .deb that `cpack` makes of it.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set_target_properties(irfacts PROPERTIES EXPORT_NAME command)
install(TARGETS irfacts irfacts_shared irfacts_static EXPORT irfacts
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES include/irfacts.h TYPE INCLUDE)
install(FILES cli/irfacts.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES cli/completion.bash RENAME irfacts
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES LICENSE RENAME copyright TYPE DOC)
install(DIRECTORY docs/ TYPE DOC)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/irfacts)
install(EXPORT irfacts NAMESPACE irfacts:: FILE irfacts-targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(irfacts-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/irfacts-config.cmake ${PROJECT_BINARY_DIR}/irfacts-config-version.cmake
        DESTINATION ${package_folder})

# The paths in it are relative to itself, so it is right under any prefix.
file(RELATIVE_PATH includes_from_pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/irfacts.pc.in irfacts.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/irfacts.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The irfacts authors")
set(CPACK_PACKAGE_DESCRIPTION "Loop bounds, attributes, ranges and dominators of LLVM text and bitcode,
each with its proof. A command and a C library; neither needs LLVM.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "graphviz, clang")
include(CPack)
