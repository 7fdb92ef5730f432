/** Moves a stream's watermark, and rejects rows that are late, repeated or stamped by a wrong clock. */
@NullMarked
package weir.engine.runtime.intake.watermark;

import org.jspecify.annotations.NullMarked;
