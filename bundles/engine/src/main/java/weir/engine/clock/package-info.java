/** Places the local times that a clock change repeats or skips, by the order of each leaf's rows. */
@NullMarked
package weir.engine.clock;

import org.jspecify.annotations.NullMarked;
