# Run by CPack on the staged files: Debian keeps a few of them otherwise than /usr/local does.
set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
execute_process(COMMAND gzip -9n ${share}/man/man1/tonefall.1 COMMAND_ERROR_IS_FATAL ANY)
file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
file(COPY_FILE ${share}/doc/tonefall/licence.md ${share}/doc/tonefall/copyright)
