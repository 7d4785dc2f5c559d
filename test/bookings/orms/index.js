export { PrismaPg } from '@prisma/adapter-pg'
export { PrismaClient } from 'clinic-client'
export { DataSource } from 'typeorm'
