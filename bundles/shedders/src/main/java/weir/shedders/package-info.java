/** The stock shedders and scheduling policies, and the library that offers them with the steps and STATS. */
@NullMarked
package weir.shedders;

import org.jspecify.annotations.NullMarked;
