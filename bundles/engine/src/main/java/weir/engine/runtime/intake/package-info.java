/** The one door for rows: it gives them their times, keeps the watermark, and turns each row that it refuses into a loss. */
@NullMarked
package weir.engine.runtime.intake;

import org.jspecify.annotations.NullMarked;
