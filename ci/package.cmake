# What `cmake --install` and the packages hold.
include(GNUInstallDirs)

set(generated ${PROJECT_BINARY_DIR}/share)
add_custom_command(OUTPUT ${generated}/aicr-harness.1 ${generated}/aicr-harness ${generated}/_aicr-harness
  COMMAND ${CMAKE_COMMAND} -E make_directory ${generated}
  COMMAND aicr-harness reference --format man > ${generated}/aicr-harness.1
  COMMAND aicr-harness reference --format bash > ${generated}/aicr-harness
  COMMAND aicr-harness reference --format zsh > ${generated}/_aicr-harness
  DEPENDS aicr-harness
  COMMENT "Writing the man page and completions")
add_custom_target(aicr-program ALL DEPENDS ${generated}/aicr-harness.1)

# The archive has its libraries there. An RPATH, unlike a RUNPATH, also serves the libraries' own libraries.
set_target_properties(aicr-harness PROPERTIES INSTALL_RPATH $ORIGIN/../lib/aicr-harness)
target_link_options(aicr-harness PRIVATE LINKER:--disable-new-dtags)
install(TARGETS aicr-harness)
install(FILES ${generated}/aicr-harness.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${generated}/aicr-harness DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES ${generated}/_aicr-harness DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)
# The program has these compiled in. The copies are there to be read, and to start one's own from.
install(DIRECTORY scenarios simulators/kwok/profiles DESTINATION ${CMAKE_INSTALL_DATADIR}/aicr-harness)
install(DIRECTORY simulators/kwok/data/ DESTINATION ${CMAKE_INSTALL_DATADIR}/aicr-harness/stages
  FILES_MATCHING PATTERN "*stages.yaml")
install(DIRECTORY ci/ DESTINATION ${CMAKE_INSTALL_DATADIR}/aicr-harness/workflows FILES_MATCHING PATTERN "*.yaml")

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The aicr-harness project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Qualification harness for NVIDIA AICR recipe trees")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "Resolves and renders every recipe, compares them with goldens, lints the tree,\naudits pins and charts, and runs recipes on simulated clusters and GPUs.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Loaded on first use, so dpkg-shlibdeps does not see it.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libcurl4)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "git, ca-certificates")
set(CPACK_STRIP_FILES ON)
include(CPack)
