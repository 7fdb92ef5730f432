/** Follows the tables whose sources do not end, and keeps the last row of each key. */
@NullMarked
package weir.engine.runtime.intake.table;

import org.jspecify.annotations.NullMarked;
