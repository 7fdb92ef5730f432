/** What one query sees of a stream with LATE or a PRIMARY KEY. The intake and the log hold the stream as it was declared. */
@NullMarked
package weir.engine.runtime.intake.view;

import org.jspecify.annotations.NullMarked;
