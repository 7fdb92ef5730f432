/** The accepted and rejected rows that the stages of intake pass on, and their stored form. */
@NullMarked
package weir.engine.runtime.intake.batch;

import org.jspecify.annotations.NullMarked;
