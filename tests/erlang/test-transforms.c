void add_transform_tests (void);
void
add_transform_tests (void)
{
}
