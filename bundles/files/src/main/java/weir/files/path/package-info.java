/** Finds the files that a path names, and keeps track of those that are open. */
@NullMarked
package weir.files.path;

import org.jspecify.annotations.NullMarked;
