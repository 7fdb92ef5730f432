/** Groups and their aggregates. */
@NullMarked
package weir.operators.aggregate;

import org.jspecify.annotations.NullMarked;
