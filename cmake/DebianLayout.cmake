# Run by CPack on the staged files: Debian keeps a few of them otherwise than /usr/local does.
set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
execute_process(COMMAND gzip -9n ${share}/man/man1/tonefall.1 COMMAND_ERROR_IS_FATAL ANY)
file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)

set(doc ${share}/doc/tonefall)
file(READ ${doc}/licence.md terms)
file(RENAME ${doc}/LICENSE ${doc}/copyright)
file(APPEND ${doc}/copyright "\n${terms}")

string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(WRITE ${doc}/changelog "tonefall (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium

  * Built from the project's source, whose Git history lists the changes.

 -- ${CPACK_PACKAGE_CONTACT}  ${date}
")
execute_process(COMMAND gzip -9n ${doc}/changelog COMMAND_ERROR_IS_FATAL ANY)
