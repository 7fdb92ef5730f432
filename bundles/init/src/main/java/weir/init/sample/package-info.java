/** A user's files, read into typed columns. */
@NullMarked
package weir.init.sample;

import org.jspecify.annotations.NullMarked;
