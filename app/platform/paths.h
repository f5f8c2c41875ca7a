/** Where the user's files are, by the XDG Base Directory Specification. */
#pragma once

/** The user's config.ini, to be freed, or NULL if there is none. */
char *paths_user_config(void);
