/** Every feature and every interface, each timed as a whole process beside a plain tumbling aggregate. */
@NullMarked
package weir.benchmark.breadth;

import org.jspecify.annotations.NullMarked;
