/** Places the local times that a clock change repeats or skips, by the order of each leaf's rows. */
@NullMarked
package weir.engine.runtime.localtime;

import org.jspecify.annotations.NullMarked;
