/** The stock shedders and scheduling policies. */
@NullMarked
package weir.shedders;

import org.jspecify.annotations.NullMarked;
