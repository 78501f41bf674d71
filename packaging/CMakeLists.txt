include(GNUInstallDirs)

set(manual ${CMAKE_CURRENT_BINARY_DIR}/ilk.1)
add_custom_command(OUTPUT ${manual} DEPENDS ilk write_manual
                   COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/write_manual $<TARGET_FILE:ilk> ${manual})
add_custom_target(manual ALL DEPENDS ${manual})

# The program finds its data at ../share/ilk from its own folder, so these two places are fixed.
install(TARGETS ilk DESTINATION bin)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/data/ DESTINATION share/ilk)

# The manual is laid out as in a checkout, so that its links to the packages' pages hold.
file(CREATE_LINK ../../ilk ${CMAKE_CURRENT_BINARY_DIR}/data SYMBOLIC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md ${CMAKE_CURRENT_BINARY_DIR}/data
        DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY vscode DESTINATION ${CMAKE_INSTALL_DOCDIR} PATTERN node_modules EXCLUDE)
install(FILES ${manual} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES completion.bash RENAME ilk DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES ilk@.service DESTINATION lib/systemd/system)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The ilk maintainers")
set(CPACK_PACKAGE_DESCRIPTION "A game is one hierarchy of atoms and one table of functions. ilk serves it to
telnet clients and browsers, saves every move, and reloads it while it runs.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS tzdata)
include(CPack)
