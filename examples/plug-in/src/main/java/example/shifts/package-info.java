/** Shifts of work, as a window, a function and a metric. */
@NullMarked
package example.shifts;

import org.jspecify.annotations.NullMarked;
