/** Reads a source's records, validates them, and counts what is read and lost. */
@NullMarked
package weir.engine.runtime.intake.reader;

import org.jspecify.annotations.NullMarked;
